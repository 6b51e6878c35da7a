# A small vegetation study. Settings not named here keep their defaults (see docs/settings.md).
source: simulated  # used only without --data
architectures: [bilstm_gru, gru, lstm]
network:
  pooled: true  # one network for all regions: short records need each other's months
