//! Where in a config or an argument a value was written, for error messages.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::Error;

#[derive(Clone, Debug)]
pub(super) struct Origin {
    name: Arc<str>,
    text: Arc<str>,
    span: Range<usize>,
}

impl Origin {
    /// The start of `text`.
    pub fn new(name: &str, text: &str) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            span: 0..0,
        }
    }

    /// Another place in the same text.
    pub fn at(&self, span: Range<usize>) -> Self {
        Self {
            span,
            ..self.clone()
        }
    }

    pub fn error(&self, message: impl Display) -> Error {
        let pointer = AnnotationKind::Primary.span(self.span.clone());
        let snippet = Snippet::source(&*self.text)
            .path(&*self.name)
            .annotation(pointer);
        let report = [Level::ERROR
            .no_name()
            .primary_title(message.to_string())
            .element(snippet)];
        Error::Input(Renderer::plain().render(&report))
    }
}
