//! Whose files a log may be filled in from, and how its paths map onto them.

use crate::{Context, Harness, Machine};
use std::path::{Component, Path, PathBuf};

#[derive(Default)]
pub(super) struct Scope {
    pub machine: Option<Machine>,
    reach: Reach,
}

#[derive(Default)]
enum Reach {
    #[default]
    Nothing,
    /// The log was written on this machine, so its paths stand.
    Everything,
    /// What the log calls `recorded` is `local`, and nothing outside it is read.
    Folder { recorded: Option<String>, local: PathBuf, resolved: PathBuf },
}

impl Scope {
    pub fn local(machine: &Machine) -> Self {
        Self { machine: Some(machine.clone()), reach: Reach::Everything }
    }

    pub fn for_log(harness: &dyn Harness, log: &Path, cwd: &str, context: &Context) -> Self {
        let lies_in = |machine: &Machine| harness.usual_folders(machine).iter().any(|folder| log.starts_with(folder));
        // A desktop app gives each session a home folder of its own, inside one of the usual folders.
        let nearest_home = || log.ancestors().map(Machine::at).find(lies_in);
        let usual = harness.usual_folders(context.machine).into_iter().find(|folder| log.starts_with(folder));
        if usual.is_some_and(|usual| nearest_home().is_none_or(|it| !it.home.starts_with(&usual))) {
            // Logs outlive a renamed account or a move to another computer.
            let moved_from = conventional_home(cwd).filter(|home| !Path::new(home).exists());
            return match moved_from {
                Some(home) => Self::folder(Some(context.machine.clone()), Some(home), &context.machine.home),
                None => Self::local(context.machine),
            };
        }
        if let Some(home) = nearest_home() {
            let local = home.home.clone();
            return Self::folder(Some(home), recorded_home(cwd, &local), &local);
        }
        context.project.map_or_else(Self::default, |project| Self::folder(None, Some(cwd), project))
    }

    fn folder(machine: Option<Machine>, recorded: Option<&str>, local: &Path) -> Self {
        let resolved = local.canonicalize().unwrap_or_else(|_| local.into());
        Self { machine, reach: Reach::Folder { recorded: recorded.map(Into::into), local: local.into(), resolved } }
    }

    pub fn locate(&self, path: &str) -> Option<PathBuf> {
        let located = match &self.reach {
            Reach::Nothing => return None,
            Reach::Everything => Some(PathBuf::from(path)).filter(|path| path.is_absolute())?,
            Reach::Folder { recorded, local, .. } => {
                let rest = after(recorded.as_deref()?, path)?;
                (rest.is_empty() || rest.starts_with(SEPARATORS)).then(|| joined(local, rest))?
            }
        };
        self.contains(&located).then_some(located)
    }

    pub fn recorded(&self, path: &Path) -> String {
        if let Reach::Folder { recorded, local, .. } = &self.reach
            && let Ok(rest) = path.strip_prefix(local)
        {
            let base = recorded.as_deref().unwrap_or("~");
            let separator = if base.contains('\\') { '\\' } else { '/' };
            return rest.iter().fold(base.into(), |path, name| format!("{path}{separator}{}", name.display()));
        }
        crate::machine::native(path).display().to_string()
    }

    /// Whether the path, as written, is within reach.
    pub fn contains(&self, path: &Path) -> bool {
        match &self.reach {
            Reach::Nothing => false,
            Reach::Everything => true,
            Reach::Folder { local, .. } => {
                path.strip_prefix(local).is_ok_and(|rest| rest.components().all(|name| name != Component::ParentDir))
            }
        }
    }

    /// Whether what the path leads to, through any links, is within reach.
    pub fn holds(&self, path: &Path) -> bool {
        match &self.reach {
            Reach::Folder { resolved, .. } => path.canonicalize().is_ok_and(|target| target.starts_with(resolved)),
            _ => self.contains(path),
        }
    }
}

/// A log from Windows is read on any platform.
const SEPARATORS: [char; 2] = ['/', '\\'];

/// What follows the folder in the path. On Windows neither case nor the kind of separator tells two paths apart.
fn after<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(folder.len())?;
    let plain = |path: &str| path.replace('\\', "/").to_lowercase();
    (start == folder || folder.get(1..2) == Some(":") && plain(start) == plain(folder)).then_some(rest)
}

fn joined(folder: &Path, rest: &str) -> PathBuf {
    rest.split(SEPARATORS).filter(|name| !name.is_empty()).fold(folder.into(), |path: PathBuf, name| path.join(name))
}

/// The prefix of `cwd` whose remainder exists in `home`.
fn recorded_home<'a>(cwd: &'a str, home: &Path) -> Option<&'a str> {
    let exists = |&at: &usize| at + 1 < cwd.len() && could_be_home(&cwd[..at]) && joined(home, &cwd[at..]).is_dir();
    conventional_home(cwd).or_else(|| cwd.match_indices(SEPARATORS).map(|(at, _)| at).find(exists).map(|at| &cwd[..at]))
}

/// A project on a mounted drive or in `/workspaces` lies outside the home, whose folder of that name is another checkout.
fn could_be_home(folder: &str) -> bool {
    match folder.split(SEPARATORS).collect::<Vec<_>>()[..] {
        ["", "mnt", drive, ..] => drive.len() > 1,
        ["", "cygdrive" | "media" | "Volumes" | "workspaces", ..] | ["", "run", "media", ..] => false,
        ref names => names.len() > 2,
    }
}

/// The home folder that `cwd` lies in, where it is in a place that operating systems use.
fn conventional_home(cwd: &str) -> Option<&str> {
    let names: Vec<&str> = cwd.splitn(4, SEPARATORS).collect();
    let depth = match names[..] {
        ["", "root", ..] => 2,
        ["", "home" | "Users", _, ..] => 3,
        [drive, users, _, ..] if drive.ends_with(':') && users.eq_ignore_ascii_case("Users") => 3,
        _ => return None,
    };
    Some(&cwd[..names[..depth].iter().map(|name| name.len() + 1).sum::<usize>() - 1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_is_in_the_home_whatever_its_case_and_separators() {
        let scope = Scope::folder(None, Some(r"c:\Users\ann"), Path::new("copy"));
        let paths = [r"C:\Users\ann\shop", "C:/users/Ann/shop", r"C:\Users\anne\shop"];
        let shop = Some(Path::new("copy").join("shop"));
        assert_eq!(paths.map(|path| scope.locate(path)), [shop.clone(), shop, None]);
    }

    #[test]
    fn a_project_outside_any_home_is_not_taken_for_its_namesake_in_the_copy() {
        let home = tempfile::tempdir().unwrap();
        std::fs::create_dir(home.path().join("shop")).unwrap();
        let folders =
            ["/data/ann/shop", "/mnt/c/Users/ann/shop", "/workspaces/shop", "/Volumes/Disk/shop", r"D:\work\shop"];
        assert_eq!(folders.map(|cwd| recorded_home(cwd, home.path())), [Some("/data/ann"), None, None, None, None]);
    }
}
