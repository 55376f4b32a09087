//! The environment that the person's shell sets up, for a program that was not started from a shell.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

/// A start-up file that waits for input must not keep the window from opening.
const PATIENCE: Duration = Duration::from_secs(3);
/// Start-up files may print greetings, so the variables follow a mark.
const MARK: &str = "told-environment:";

/// Nothing if the shell fails or takes too long.
pub fn variables(shell: &Path) -> Option<Vec<(String, String)>> {
    let mut command = Command::new(shell);
    // People export variables from the files of login shells and of interactive ones alike.
    command.args(["-l", "-i", "-c", &format!("printf {MARK}; /usr/bin/env -0")]);
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let mut output = child.stdout.take()?;
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(output.read_to_end(&mut bytes).map(|_| bytes))
    });
    let printed = receiver.recv_timeout(PATIENCE);
    let _ = child.kill().and_then(|()| child.wait());
    let printed = String::from_utf8_lossy(&printed.ok()?.ok()?).into_owned();
    let pairs = printed.split_once(MARK)?.1.split('\0').filter_map(|pair| pair.split_once('='));
    Some(pairs.map(|(name, value)| (name.into(), value.into())).collect())
}

#[cfg(all(test, unix))]
mod tests {
    use crate::Machine;
    use std::os::unix::fs::PermissionsExt;

    #[test]
    fn a_variable_from_the_shells_start_up_files_moves_a_folder_unless_it_is_set_already() {
        let home = tempfile::tempdir().unwrap();
        let shell = home.path().join("shell");
        let script = "#!/bin/sh\necho 'Welcome, a=b'\nexport ONE='/my logs' TWO=/theirs\nexec /bin/sh -c \"$4\"\n";
        std::fs::write(&shell, script).unwrap();
        std::fs::set_permissions(&shell, PermissionsExt::from_mode(0o700)).unwrap();
        let machine = Machine::at(home.path()).with("SHELL", shell).with("TWO", "/ours").with_login_shell();
        assert_eq!([machine.path("ONE"), machine.path("TWO")], [Some("/my logs".into()), Some("/ours".into())]);
    }
}
