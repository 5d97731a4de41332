//! Links Pulumi's resources to the types of Azure's catalog.
