"""Drought indices: evapotranspiration, SPEI and SPI, their classes and events."""
