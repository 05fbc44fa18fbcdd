"""The methods of Lazzari, Poltronieri and Presutti, "Pitchclass2vec" (2022), and its baselines."""
