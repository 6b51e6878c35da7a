"""Files → Panel (region × month × variable), quality control and the simulated sample."""
