# The default vegetation study. Settings not named here keep their defaults (see docs/settings.md).
source: simulated  # used only without --data
baselines: [climatology, same_month_last_year, damped_persistence, ridge]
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
  pooled: true  # one network for all regions: short records need each other's months
  base: gaussian_process  # a network learns what this leaves unexplained
  window: 6
  size: 0.25
  learning_rate: 0.003
  batch_size: 32
  most_batches: 32
ensembles: {best: 3, seeds: 3, ridge_share: 0.25}
cv: {blocks: whole_years, folds: 5, epochs: 60, patience: 8, permutations: 3}
training: {epochs: 60, patience: 8}
policy: default
refit: true
horizon: 12
projection: {chains: 200}
