//! Azure's API versions, such as `2024-01-01` and `2024-10-02-preview`.

use std::cmp::Ordering;
use std::str::FromStr;

use anyhow::anyhow;
use arrayvec::ArrayString;

const DATE_LENGTH: usize = "2024-01-01".len();

/// Ordered by date, with a preview before the stable version of the same day.
#[derive(Clone, Copy, PartialEq, Eq, Hash, derive_more::Debug, derive_more::Display, serde::Serialize)]
#[debug("{_0}")]
pub struct ApiVersion(ArrayString<32>);

impl ApiVersion {
    /// Reads `2024-10-02-preview` or its module spelling, `v20241002preview`, in any letter case.
    pub fn parse(text: &str) -> Option<Self> {
        // Packs hold only the canonical spelling, and a diff reads thousands of them.
        if is_canonical(text.as_bytes()) {
            return ArrayString::from(text).ok().map(Self);
        }
        if !text.is_ascii() {
            return None;
        }
        let (year, month, day, suffix) = match text.strip_prefix(['v', 'V']) {
            Some(rest) => (rest.get(..4)?, rest.get(4..6)?, rest.get(6..8)?, &rest[8..]),
            None => {
                let (date, rest) = text.split_at_checked(DATE_LENGTH)?;
                let suffix = match rest {
                    "" => rest,
                    _ => rest.strip_prefix('-').filter(|suffix| !suffix.is_empty())?,
                };
                (&date[..4], date[4..7].strip_prefix('-')?, date[7..].strip_prefix('-')?, suffix)
            }
        };
        let is_number = |part: &&str| part.bytes().all(|byte| byte.is_ascii_digit());
        let is_suffix_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"-.".contains(&byte);
        if ![year, month, day].iter().all(is_number) || !suffix.bytes().all(is_suffix_byte) {
            return None;
        }
        let dash = if suffix.is_empty() { "" } else { "-" };
        let mut canonical = ArrayString::new();
        for part in [year, "-", month, "-", day, dash, suffix] {
            canonical.try_push_str(part).ok()?;
        }
        canonical.make_ascii_lowercase();
        Some(Self(canonical))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The `2024-10-02` of `2024-10-02-preview`.
    pub fn date(&self) -> &str {
        &self.0[..DATE_LENGTH]
    }

    pub fn is_stable(&self) -> bool {
        self.0.len() == DATE_LENGTH
    }

    /// The spelling in module names: `v20241002preview`.
    pub fn module(&self) -> String {
        format!("v{}", self.0.replace('-', ""))
    }
}

/// Whether it is a date as in `2024-10-02`, alone or with `-preview`.
fn is_canonical(text: &[u8]) -> bool {
    let Some((date, suffix)) = text.split_first_chunk::<DATE_LENGTH>() else { return false };
    let fits = |(byte, pattern): (&u8, &u8)| if *pattern == b'-' { *byte == b'-' } else { byte.is_ascii_digit() };
    date.iter().zip(b"YYYY-MM-DD").all(fits) && matches!(suffix, b"" | b"-preview")
}

impl Ord for ApiVersion {
    fn cmp(&self, other: &Self) -> Ordering {
        // A timeline sorts thousands, and numbers compare far quicker than text.
        let rank = |version: &Self| {
            let mut bytes = [u8::from(version.is_stable()); 16];
            bytes[..DATE_LENGTH].copy_from_slice(&version.0.as_bytes()[..DATE_LENGTH]);
            u128::from_be_bytes(bytes)
        };
        let by_suffix = || if self.is_stable() { Ordering::Equal } else { self.0.cmp(&other.0) };
        rank(self).cmp(&rank(other)).then_with(by_suffix)
    }
}

impl PartialOrd for ApiVersion {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for ApiVersion {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        Self::parse(text).ok_or_else(|| {
            anyhow!("{text:?} is not an API version; write it like 2024-01-01, 2024-10-02-preview or v20241002preview")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_spellings_are_one_version() {
        let dashed = ApiVersion::parse("2024-10-02-Preview").unwrap();
        assert_eq!(Some(dashed), ApiVersion::parse("v20241002preview"));
        assert_eq!(dashed.as_str(), "2024-10-02-preview");
        assert_eq!(dashed.module(), "v20241002preview");
    }

    #[test]
    fn a_preview_comes_before_the_stable_version_of_its_day() {
        let ordered = ["2023-12-31", "2024-01-01-preview", "2024-01-01", "2024-01-02-beta"];
        assert!(ordered.map(|text| ApiVersion::parse(text).unwrap()).is_sorted());
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "3.29.0", "v3.29.0", "2024-01-01-", "2024-01-01x", "2024/01/01", "v2024010é", "2024-01-01-a b"]
        {
            assert_eq!(ApiVersion::parse(text), None, "{text}");
        }
    }
}
