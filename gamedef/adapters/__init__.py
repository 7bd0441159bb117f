"""Any definition as a PettingZoo environment or an OpenSpiel game. Each module needs the extra of its name."""
