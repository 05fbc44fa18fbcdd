"""What a caller can choose, the default first, and where the shipped models are. Cheap to import."""

from pathlib import Path

ENCODED, WORDS = LEARNT_METHODS = ("learnt", "learnt-words")
PAPER_METHODS = ("w2dd-pe", "w2dd", "mean", "mean-pe", "paragraph", "paragraph-pe", "diagonal")
LANGUAGE_MODEL = "language-model"
METHODS = (*LEARNT_METHODS, LANGUAGE_MODEL, *PAPER_METHODS)
CONFIDENCES = {
    **dict.fromkeys(LEARNT_METHODS, "the chance that the two sentences tell of the same passage"),
    LANGUAGE_MODEL: "of the moments in which the model listed either sentence, the share that has both",
    **dict.fromkeys(PAPER_METHODS, "one less the distance between the two sentences"),
}
WITH_ALPHA = ("w2dd-pe", "paragraph-pe")
FILTERS = ("lda", "none", "word2vec-0.128", "word2vec-0.3", "both", "either")
ALPHA = 0.2
ENCODER = "Xenova/all-MiniLM-L6-v2"
ENCODER_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
SHIPPED = Path(__file__).with_name("models")
