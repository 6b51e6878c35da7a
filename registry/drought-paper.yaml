# The network with the lowest RMSE on the held-out training years. Baselines stand in the
# leaderboard and are never registered.
stable: {}
rank_by: cv_skill
