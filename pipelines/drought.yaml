# The default drought study. Settings not named here keep their defaults (see docs/settings.md).
source: simulated  # used only without --data
drought: {scale: 12}
drivers: []
# With SPEI alone there is no arithmetic, and the autoregression takes its place.
baselines: [climatology, persistence, autoregression, arithmetic]
architectures: [gru, cnn_gru, single_lstm]
network:
  pooled: true
  base: arithmetic
  window: 24
  size: 0.25
  learning_rate: 0.003
  batch_size: 32
  most_batches: 64
ensembles: {best: 2, seeds: 2}
# The folds leave most of the years before them to calibrate SPEI on.
cv: {blocks: whole_years, folds: 5, most_share: 0.3, lead_in: 48, epochs: 30, patience: 5}
training: {epochs: 30, patience: 5}
policy: default
refit: true
horizon: 12
projection: {chains: 200}
