//! Images and formulas in notes, questions to predict, and things to try.
