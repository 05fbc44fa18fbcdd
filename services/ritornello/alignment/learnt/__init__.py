"""The learnt methods: networks over the sentence encoder, and `heads` over word vectors and signals made by hand."""
