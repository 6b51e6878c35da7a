source: simulated
encoding: utf-8
columns:
  target: null
  region: null
  date: null
  precipitation: null
  temperature: null
  valid_pixels: null
regions: null
drivers:
- precipitation
- temperature
quality:
  min_valid_pixels: null
  clip: null
  driver_gaps: climatology
split:
  train_end: null
  test_start: null
architectures:
- cnn
network:
  window: 12
  dropout: null
  pooled: true
  optimizer: adam
  learning_rate: 0.01
  batch_size: 16
training:
  epochs: 150
  patience: 20
cv:
  epochs: 200
  patience: 40
  folds: 3
  lead_in: 24
plateau:
  factor: 0.5
  patience: 10
  min_rate: 1.0e-06
policy: vegetation-paper
intervals: ninety_percent
scenarios: []
projection:
  end: 2027
  chains: 10
  weather: resampled
  drought_year: null
device: auto
seed: 42
jobs: null
