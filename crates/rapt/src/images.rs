//! The image files in a folder, in the order in which they were filmed.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

/// Each folder's images, with `2.jpg` before `10.jpg`. Hidden files, such as macOS's `._2.jpg`, are left out.
pub fn streams_under(folder: &Path) -> Result<Vec<Vec<PathBuf>>> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by(|a, b| {
        let files_first = a.file_type().is_dir().cmp(&b.file_type().is_dir());
        files_first.then_with(|| alphanumeric_sort::compare_os_str(a.file_name(), b.file_name()))
    });
    let shown = walk
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut images = shown.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    images.retain(|path| is_image(path));
    ensure!(!images.is_empty(), "{} holds no JPEG or PNG files", folder.display());
    Ok(images.chunk_by(|a, b| a.parent() == b.parent()).map(<[_]>::to_vec).collect())
}

pub fn is_image(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ["jpg", "jpeg", "png"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
        && !path.is_dir()
}
