# The protocol of the EVI paper (see docs/replication.md).
source:
  # Azad Rasul's monthly record of four governorates in the Kurdistan Region of Iraq (MIT licence).
  url: https://raw.githubusercontent.com/Azad77/EVI-Vegetation-Forecasting-Kurdistan-Iraq/1d45236d1de0c7921a1f0212e536f5e28aff2169/data/evi_climate_kurdistan_2016_2024.csv
  sha256: fc7f10e847d096704f3383681a77b3eeeecaa04c735d812448752ac779003a43
columns:
  target: [evi_median, evi]  # the first that the file has
drivers: [precipitation, temperature]
quality:
  min_valid_pixels: 50
  clip: [-0.1, 0.8]
  driver_gaps: interpolate
# The split is derived from the record. On the paper's: train to 2021, validate on 2022, test on
# 2023-24.

# Slowest first, so that the workers finish together.
architectures:
  - bilstm_gru
  - cnn_bilstm_gru
  - bilstm
  - gru
  - tcn
  - cnn_bilstm_am
  - cnn_gru
  - cnn_bilstm
  - transformer
  - cnn_transformer
  - lstm
  - cnn
network:
  window: 24
  pooled: false
  optimizer: adam
  learning_rate: 0.001
  batch_size: 16
training: {epochs: 150, patience: 20}
cv: {folds: 3, epochs: 50, patience: 8}
plateau: {factor: 0.5, patience: 10, min_rate: 0.000001}
policy: vegetation-paper
intervals: two_sigma
scenarios: paper
projection:
  end: 2050
  chains: 100
  weather: average
seed: 42
