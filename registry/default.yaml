# Among the stable networks, baselines and blends, the one with the best CV skill. Where none is
# stable, climatology.
stable:
  skill_above: 0  # beats climatology on average,
  folds_won_above: 0.5  # in most folds,
  regions_won_above: 0.5  # in most regions,
  confidence_above: 0.75  # and probably not by chance; a claim of skill takes 0.95
rank_by: cv_skill
select_baselines: true
# The projection model is the best stable network that, running free through held-out years,
hindcast:
  skill_above: 0  # beats climatology,
  confidence_above: 0.975  # and nearly every run on other years' weather
