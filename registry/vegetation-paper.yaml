# The EVI paper's rule: among the networks that are stable in cross-validation, the one with the
# highest mean CV R². Baselines stand in the leaderboard and are never registered.
stable:
  mean_r2_above: 0.5
  worst_region_r2_above: 0.2
rank_by: cv_r2
