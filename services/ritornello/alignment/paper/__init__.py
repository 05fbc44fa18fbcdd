"""The methods of Kuribayashi, Asano and Yoshikawa (ISMIR 2015): a distance between sentences, and time warping."""
