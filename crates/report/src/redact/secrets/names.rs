//! Which names mean a secret, in any case and with any prefix or suffix.

use super::just_before;
use super::words::{is_in, words};
use crate::SecretKind;
use std::ops::Range;

/// Every name of a secret holds one of these, so a search starts from them.
pub(super) const STEMS: &str = "pass pw secret token key cred auth pat sig session salt pepper pin otp cvv cvc psk _iv \
    mnemonic seed phrase code sid hmac cookie jwt bearer kennwort senha wachtwoord";
/// "Password" in the scripts that have no case or separators to split a name by.
pub(super) const FOREIGN_NAMES: &str = "пароль Пароль 密码 密碼 密钥 パスワード 비밀번호 contraseña Contraseña";

const PASSWORD_ENDINGS: &str = "password passwd passwort passcode pwd kennwort senha wachtwoord";
/// Words that end in "pass" and mean something else.
const NOT_PASSWORDS: &str = "bypass compass encompass getpass askpass highpass lowpass bandpass overpass surpass \
    trespass underpass multipass sshpass subpass renderpass htpasswd chpasswd smbpasswd mkpasswd oldpwd";
/// What makes a key a secret one.
const SECRET_KEYS: &str = "access account activation admin api app application auth client consumer crypto decryption \
    deploy enc encrypt encryption hmac jwt licence license master preshared priv private recovery root secret security \
    server service shared sign signing subscription unseal webhook write";
/// What makes a key no secret at all.
const OPEN_KEYS: &str = "cache dedupe foreign hash host idempotency index issue lock lookup map next object page \
    partition primary project pub public publishable query range routing row shard site sort storage translation unique";
const OPEN_TOKENS: &str = "cancel cancellation continuation design eos idempotency next page pagination public sync";
/// A word before a secret's name that makes it a flag or a way to ask for one.
const LEADS: &str = "allow ask can disable enable existing fetch first forgot get has hide is last load max min multi need needs \
    no num prompt proxy read render second should show single skip toggle two use uses";
/// A word after a secret's name that makes it something about the secret.
const ABOUT: &str = "age alg algo algorithm alias arn at attempts attr attribute auth authentication btn budget button \
    changed class cmd col column command complexity count description dir directory domain enabled encoder encoding \
    endpoint env err error errors event expiration expires expiry field file filename fingerprint form format hasher hashers \
    header help helper hint icon id ids in index input issuer kind label len length lifetime limit link list location \
    manager max message method min mode model msg name names page param path pattern placeholder policy prefix prompt \
    provider rate re ref regex required reset rotation rounds route rule rules schema scheme scope screen selector \
    service size source status stdin store strategy strength template through time timeout title ttl type uri url usage \
    validation validator validators var variable version view visibility visible";
/// A word after a secret's name that only says which one it is.
const WHICH: &str = "admin b base ci confirm confirmation current db default dev development live local main new old \
    plain primary prod production raw root secondary stage staging str string test text v value";

const LONGEST_NAME: usize = 80;

/// What a name says of its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    /// Any value is a secret, even a common word.
    Secret,
    /// The same, and it may have spaces.
    Phrase,
    /// A secret unless it is short or reads as a name: a token may also be a parser's.
    Token,
    /// A secret only if it looks like one: most keys are those of a map.
    Possible,
    /// A secret if it is a number.
    Digits,
}

#[derive(Clone, Debug)]
pub(super) struct Name {
    pub range: Range<usize>,
    pub meaning: Meaning,
    pub kind: SecretKind,
}

impl Name {
    /// The stretch of the identifier that holds this stem, with the dashes of an option. `None` if it is too long to be one.
    pub fn extent(text: &str, stem: Range<usize>) -> Option<Range<usize>> {
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        let bytes = text.as_bytes();
        let start = stem.start - bytes[..stem.start].iter().rev().take(LONGEST_NAME).take_while(is_part).count();
        let end = stem.end + bytes[stem.end..].iter().take(LONGEST_NAME).take_while(is_part).count();
        let name = text[start..end].trim_end_matches(['.', '-']);
        (name.len() <= LONGEST_NAME).then(|| start..start + name.len())
    }

    /// The identifier at `range`, if it names a secret.
    pub fn at(text: &str, range: Range<usize>) -> Option<Self> {
        let name = &text[range.clone()];
        if FOREIGN_NAMES.split(' ').any(|foreign| name.ends_with(foreign)) {
            return Some(Self { range, meaning: Meaning::Secret, kind: SecretKind::Password });
        }
        // In an ARN, it names the kind of the resource.
        if text[..range.start].strip_suffix(':').is_some_and(|before| before.ends_with(char::is_numeric))
            && name == "secret"
        {
            return None;
        }
        let own = words(name);
        // In "API key" and "cache key", the word before the space decides.
        let spaced = just_before(text, range.start).strip_suffix(' ').filter(|_| own.len() == 1);
        let spaced = spaced.and_then(|before| before.rsplit(|c: char| !c.is_ascii_alphabetic()).next()).unwrap_or("");
        let (index, (mut meaning, kind)) = (0..own.len()).rev().find_map(|index| {
            let before = index.checked_sub(1).map_or(spaced, |before| own[before]);
            Some((
                index,
                meaning_of(&own[index].to_ascii_lowercase(), before, own.len() == 1 && !name.starts_with('-'))?,
            ))
        })?;
        let is_key_id = name.to_ascii_lowercase().replace(['_', '-'], "").ends_with("secretid") && own.len() > 2;
        let suffix = &own[index + 1..];
        let last_segment = words(name.rsplit('.').next().unwrap_or(name));
        let is_led = index > 0 && last_segment.len() > 1 && is_in(LEADS, last_segment[0]);
        // `PROXY_PASSWORD` and `READ_TOKEN` are settings, while `proxy_pass` and `readToken` are not.
        let is_setting = !name.contains(char::is_lowercase) || name.to_ascii_lowercase().ends_with("proxy_password");
        if is_key_id || is_in("sid", own[index]) || suffix == ["id"] && is_in("secret", own[index]) {
            meaning = Meaning::Possible;
        } else if suffix.iter().any(|word| is_about(word)) || name == "PWD" && text[range.end..].starts_with("=/") {
            return None;
        } else if is_led && !is_setting || !suffix.iter().all(|word| is_in(WHICH, word)) {
            meaning = Meaning::Possible;
        }
        Some(Self { range, meaning, kind })
    }
}

/// Whether a name that ends in this word is that of something about a secret, such as its length or its file.
pub(super) fn is_about(word: &str) -> bool {
    is_in(ABOUT, word)
}

/// `word` is in lower case. `before` is the word that qualifies it, or empty.
fn meaning_of(word: &str, before: &str, is_alone: bool) -> Option<(Meaning, SecretKind)> {
    use Meaning::{Digits, Phrase, Possible, Secret, Token};
    use SecretKind::{Key, Password};
    // A glued name, such as `apikey` or `authtoken`, carries its own qualifier.
    let qualifier = |noun: &str| word.strip_suffix(noun).map(|glued| if glued.is_empty() { before } else { glued });
    Some(match word {
        _ if is_in(NOT_PASSWORDS, word) => return None,
        "passphrase" | "mnemonic" => (Phrase, Password),
        "phrase" | "words" if is_in("pass seed recovery secret backup", before) => (Phrase, Password),
        _ if PASSWORD_ENDINGS.split(' ').any(|ending| word.ends_with(ending)) => (Secret, Password),
        // Alone, it is as often the result of a test.
        "pass" if is_alone => (Token, Password),
        "passe" if before == "de" => (Secret, Password),
        "pw" | "authtok" | "rootpw" | "bindpw" | "psk" | "masterauth" => (Secret, Password),
        _ if word.ends_with("pass") => (Secret, Password),
        "passwords" | "creds" | "credential" | "credentials" => (Possible, Password),
        "pin" | "otp" | "totp" | "cvv" | "cvc" => (Digits, Password),
        "code" | "codes" if is_in("access backup mfa otp pin recovery security unlock", before) => (Token, Password),
        "seed" if is_in("totp otp mfa wallet", before) => (Token, Key),
        _ if word.ends_with("secret") => (Secret, Key),
        "session" if is_alone => return None,
        "iv" if is_in("aes cipher encryption", before) => (Possible, Key),
        "auth" | "authorization" | "bearer" | "cookie" | "hmac" | "jwt" | "pat" | "pepper" | "salt" | "secrets"
        | "session" | "sessionid" | "phpsessid" | "jsessionid" | "sig" | "signature" => (Possible, Key),
        "sid" if before == "connect" => (Possible, Key),
        "keys" | "tokens" if is_in(SECRET_KEYS, before) => (Possible, Key),
        _ => match (qualifier("key"), qualifier("token")) {
            (Some(which), _) if is_in(OPEN_KEYS, which) => return None,
            (_, Some(which)) if is_in(OPEN_TOKENS, which) => return None,
            (Some(which), _) if is_in(SECRET_KEYS, which) => (Secret, Key),
            (Some(_), _) if word == "key" => (Possible, Key),
            (_, Some(which)) if is_in(SECRET_KEYS, which) => (Secret, Key),
            (_, Some(_)) => (Token, Key),
            _ => return None,
        },
    })
}
