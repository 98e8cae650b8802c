//! Loading and saving a model in one call.

#[cfg(feature = "files")]
use std::path::Path;

use super::{import, model_file};
use crate::{Context, Model, Result};

impl Model {
    /// Opens a saved model, a file of rules, an AT&T file or a DOT file.
    #[cfg(feature = "files")]
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let bytes = std::fs::read(path).map_err(|error| crate::Error::io(&name, error))?;
        import::read_model(&bytes, &name, &Context::default())
    }

    /// Saves the model. A failure leaves an existing file as it was.
    #[cfg(feature = "files")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        model_file::save(self, path.as_ref())
    }

    /// Reads the contents of a saved model.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        model_file::read(bytes, "the model")
    }

    /// The contents of the model's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        model_file::write(self, &mut bytes).expect("writing to memory");
        bytes
    }

    /// The model of some rules, as a file would hold them.
    ///
    /// ```
    /// let model = residuo::Model::from_rules("[-son] -> [-voice] / _ #")?;
    /// assert_eq!(model.apply("hund")?.as_deref(), Some("hunt"));
    /// # Ok::<(), residuo::Error>(())
    /// ```
    pub fn from_rules(text: &str) -> Result<Self> {
        import::read_rules(text, None)
    }

    /// The acceptor of the whole words that a regular expression matches.
    pub fn from_pattern(pattern: &str) -> Result<Self> {
        import::read_pattern(pattern, &Default::default(), &Context::default())
    }
}
