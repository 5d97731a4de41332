//! A resource along API versions and along releases.
