//! Safe paths to and from work, and the validator.
