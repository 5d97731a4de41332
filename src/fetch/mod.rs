//! Downloads releases and Azure's catalog, when asked to.
