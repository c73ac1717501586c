"""Off-table events: recon, fire between battles, reinforcements, weather and chance."""
