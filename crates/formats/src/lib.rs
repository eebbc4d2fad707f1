//! Files that users bring or take: rosters, tutor logs, study tables and exports.
