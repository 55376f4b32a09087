//! Compares the paths that calls name. They come from another machine, so they are text and never touch this disk.

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\', '~']) || path.as_bytes().get(1) == Some(&b':')
}

/// The path as seen from `folder`, with forward slashes, and without `.` or any `..` that can be resolved.
pub fn joined(folder: Option<&str>, path: &str) -> String {
    let folder = folder.filter(|_| !is_absolute(path));
    let has_root = folder.unwrap_or(path).starts_with(['/', '\\']);
    let mut names: Vec<&str> = Vec::new();
    for name in folder.into_iter().chain([path]).flat_map(|path| path.split(['/', '\\'])) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|&last| last != "..") => drop(names.pop()),
            name => names.push(name),
        }
    }
    let mut joined = [if has_root { "/" } else { "" }, &names.join("/")].concat();
    if joined.as_bytes().get(1) == Some(&b':') {
        joined[..1].make_ascii_uppercase();
    }
    if joined.is_empty() { ".".into() } else { joined }
}

/// The path from `folder` if it lies inside, and else in full.
pub fn shortened(folder: Option<&str>, path: &str) -> String {
    let whole = joined(folder, path);
    let inside = folder.and_then(|folder| whole.strip_prefix(&joined(None, folder))?.strip_prefix('/'));
    inside.map_or_else(|| whole.clone(), Into::into)
}

/// Whether `path` is, or lies under, a place that a person names by some whole names of it, such as `migrations/`.
pub fn is_at(path: &str, place: &str) -> bool {
    let (path, place) = (joined(None, path), joined(None, place));
    let (path, names) = (format!("/{}/", path.trim_matches('/')), format!("/{}/", place.trim_matches('/')));
    if is_absolute(&place) { path.starts_with(&names) } else { path.contains(&names) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_file_has_one_spelling() {
        assert_eq!(joined(Some("/srv/app/"), "./db/../src//a.py"), "/srv/app/src/a.py");
        assert_eq!(joined(Some("/srv/app"), "/etc/hosts"), "/etc/hosts");
        assert_eq!(joined(None, "../../a"), "../../a");
        assert_eq!(shortened(Some(r"c:\app"), r"C:\app\src\a.py"), "src/a.py");
        assert_eq!(shortened(Some("/srv/app"), "/srv/apple/a.py"), "/srv/apple/a.py");
    }

    #[test]
    fn a_place_matches_whole_names_only() {
        assert!(is_at("/srv/app/db/migrations/1.sql", "migrations/"));
        assert!(is_at("db/migrations", "./db/migrations/"));
        assert!(!is_at("/srv/app/old_migrations/1.sql", "migrations"));
        assert!(!is_at("/srv/app/db/1.sql", "/db"));
    }
}
