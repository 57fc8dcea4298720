//! The limits that doors and stages enforce. `docs/api.md` states them for users.

pub const MAX_DOCUMENT_BYTES: u64 = 256 << 20;
pub const MAX_EXPORT_BYTES: u64 = 16 << 30;
pub const MAX_NAME_BYTES: usize = 1024;
pub const MAX_QUESTION_CHARS: usize = 2000;
pub const MAX_PHOTO_BYTES: usize = 16 << 20;
pub const MAX_EDIT_NAMES: usize = 50;
pub const MAX_EDIT_NAME_CHARS: usize = 80;
pub const MAX_HITS: usize = 200;
pub const MAX_FILTER_DOCUMENTS: usize = 1000;
pub const MAX_LOG_BYTES: usize = 64 << 20;
/// Of one zone.
pub const MAX_SERIES: usize = 1000;
pub const MAX_POINTS_A_DAY: usize = 100_000;
pub const MAX_LABEL_CHARS: usize = 120;
pub const MAX_TOKENS: usize = 100;
pub const MAX_HISTORY: usize = 5;
pub const MAX_RULES: usize = 100;
pub const MAX_PRODUCTS: usize = 1000;
pub const MAX_JOURNAL_ROWS: usize = 5000;
pub const MAX_RECIPIENTS: usize = 50;
pub const MAX_RECIPIENT_BYTES: usize = 8 << 10;
pub const MAX_ZONE_BYTES: usize = 32 << 10;
pub const MAX_RULE_BYTES: usize = 8 << 10;
pub const DEFAULT_TIMEOUT_MS: u64 = 60_000;
pub const MAX_TIMEOUT_MS: u64 = 300_000;

/// Why a document of this size cannot be taken, if it cannot.
pub fn oversized(size: u64) -> Option<String> {
    (size > MAX_DOCUMENT_BYTES).then(|| {
        format!(
            "oversized: the document is larger than the limit of {} MiB",
            MAX_DOCUMENT_BYTES >> 20
        )
    })
}
/// Nobody stands and waits for an LLM longer than this.
pub const SPOKEN_TIMEOUT_MS: u64 = 10_000;
