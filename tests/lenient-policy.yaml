stable: {mean_r2_above: -100, worst_region_r2_above: -100}
rank_by: cv_r2
