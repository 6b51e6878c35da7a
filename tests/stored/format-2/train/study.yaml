source: simulated
encoding: utf-8
columns:
  target: null
  region: null
  date: null
  precipitation: null
  temperature: null
  valid_pixels: null
  tmin: null
  tmax: null
  pet: null
  balance: null
  latitude: null
regions: null
drought: null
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
baselines:
- climatology
network:
  window: 6
  dropout: null
  pooled: true
  optimizer: adam
  learning_rate: 0.003
  batch_size: 32
  most_batches: 32
  size: 0.25
  transform: zscore
  base: gaussian_process
ensembles:
  best: 0
  seeds: 3
  ridge_share: 0.0
comparison:
  optimizers: []
  free_run_years: 0
training:
  epochs: 60
  patience: 8
cv:
  epochs: 60
  patience: 8
  folds: 5
  lead_in: 24
  blocks: whole_years
  most_share: 1.0
  permutations: 3
plateau:
  factor: 0.5
  patience: 10
  min_rate: 1.0e-06
policy: vegetation-paper
refit: true
horizon: 12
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
