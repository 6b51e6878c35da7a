"""The coming months: their forecast, its chances, and where each region stands now."""
