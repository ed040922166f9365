//! How a command's result gets back to whoever gave the command.

/// A command's text, or its error message.
pub(crate) type Output = Result<String, String>;

/// Takes a command's output. It may be called on the tick thread, so it must not block.
pub(crate) type Reply = Box<dyn FnOnce(Output) + Send>;
