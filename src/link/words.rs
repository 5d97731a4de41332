//! Compares Pulumi's names, which are in camel case and singular, with ARM's, which are plural and
//! may have lost their capitals.

use heck::ToSnakeCase;

/// In lower case and without its ending, so that `Policy` and `policies` are alike.
pub(super) fn stem(word: &str) -> String {
    let mut stem = word.to_ascii_lowercase();
    stem.retain(|c| c.is_ascii_alphanumeric());
    if let Some(ending) =
        ["ies", "es", "s", "y", "e"].iter().find(|it| stem.ends_with(*it) && stem.len() > it.len() + 1)
    {
        stem.truncate(stem.len() - ending.len());
    }
    stem
}

/// A name as stems.
pub(super) struct Words(Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        Self(name.to_snake_case().split('_').map(stem).filter(|stem| !stem.is_empty()).collect())
    }

    pub fn without_last(mut self, endings: &[&str]) -> Self {
        self.0.pop_if(|last| endings.iter().any(|ending| stem(ending) == *last));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The share of these words that occur in any of the texts.
    pub fn share_in<'t>(&self, texts: impl Iterator<Item = &'t str> + Clone) -> f32 {
        let found = self.0.iter().filter(|word| texts.clone().any(|text| text.contains(*word))).count();
        found as f32 / self.0.len().max(1) as f32
    }

    /// The share of a stemmed text that these words account for.
    pub fn share_of(&self, text: &str) -> f32 {
        let (mut rest, mut covered) = (text, 0);
        while !rest.is_empty() {
            let word = self.0.iter().map(|word| if rest.starts_with(word) { word.len() } else { 0 }).max().unwrap_or(0);
            let after = &rest[word.max(1)..];
            // Inside the text a word still has its ending.
            let is_ending = |ending: &&&str| word > 0 && after.starts_with(**ending) && !self.starts(after);
            let ending = ["ies", "es", "s", "y", "e"].iter().find(is_ending).map_or(0, |ending| ending.len());
            covered += word + ending;
            rest = &after[ending..];
        }
        covered as f32 / text.len().max(1) as f32
    }

    /// How alike the two are as wholes.
    pub fn likeness(&self, text: &str) -> f32 {
        match self.share_in([text].into_iter()) {
            0.0 => 0.0,
            share => share.midpoint(self.share_of(text)),
        }
    }

    /// Whether the text ends with the last word.
    pub fn ends(&self, text: &str) -> bool {
        self.0.last().is_some_and(|last| text.ends_with(last))
    }

    fn starts(&self, text: &str) -> bool {
        self.0.iter().any(|word| text.starts_with(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_and_lost_capitals_do_not_matter() {
        for (name, segment) in
            [("PolicyRule", "policyrules"), ("DatabasePolicy", "databasePolicies"), ("IPAddress", "ipAddresses")]
        {
            assert!(Words::of(name).likeness(&stem(segment)) > 0.9, "{name}");
        }
        assert_eq!(Words::of("Kettle").likeness(&stem("toasters")), 0.0);
    }
}
