//! What the surrounding Pulumi project uses.
