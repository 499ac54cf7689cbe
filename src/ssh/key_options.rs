//! The options before a key in `authorized_keys`. Each is honoured, or else the key is refused.

use std::net::IpAddr;

use ipnet::IpNet;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{Timestamp, fmt::strtime};
use wildmatch::WildMatch;

/// Options that forbid or permit only what this server never does.
const IRRELEVANT: [&str; 12] = [
    "agent-forwarding",
    "no-agent-forwarding",
    "port-forwarding",
    "no-port-forwarding",
    "x11-forwarding",
    "no-x11-forwarding",
    "user-rc",
    "no-user-rc",
    "permitopen",
    "permitlisten",
    "tunnel",
    "no-touch-required",
];

#[derive(Debug, Default)]
pub struct KeyOptions {
    /// Each list must match the client's address.
    from: Vec<Vec<Pattern>>,
    expires: Option<Timestamp>,
}

#[derive(Debug)]
struct Pattern {
    negated: bool,
    addresses: Addresses,
}

#[derive(Debug)]
enum Addresses {
    Network(IpNet),
    Wildcard(WildMatch),
}

impl KeyOptions {
    /// The error says why a key with these options cannot be admitted.
    pub fn parse(mut text: &str) -> Result<Self, String> {
        let (mut options, mut no_terminal) = (Self::default(), None);
        while !text.is_empty() {
            let (option, rest) = split_unquoted(text, |character| character == ',');
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            let value = value.trim_matches('"');
            match name.to_ascii_lowercase().as_str() {
                "from" => options.from.push(value.split(',').map(Pattern::parse).collect::<Result<_, _>>()?),
                "expiry-time" => options.expires = options.expires.into_iter().chain([expiry(value)?]).min(),
                "restrict" | "no-pty" => no_terminal = Some(name),
                "pty" => no_terminal = None,
                name if IRRELEVANT.contains(&name) => {}
                _ => return Err(format!("halfblock cannot honour `{name}`")),
            }
            text = rest;
        }
        no_terminal.map_or(Ok(options), |name| Err(format!("`{name}` forbids the terminal that the explorer needs")))
    }

    /// The error says which option keeps the client out.
    pub fn check(&self, address: IpAddr, now: Timestamp) -> Result<(), &'static str> {
        let admits = |patterns: &Vec<Pattern>| {
            let mut matching = patterns.iter().filter(|pattern| pattern.addresses.contains(address.to_canonical()));
            matching.clone().next().is_some() && matching.all(|pattern| !pattern.negated)
        };
        if self.expires.is_some_and(|expires| now >= expires) {
            Err("its `expiry-time` has passed")
        } else if !self.from.iter().all(admits) {
            Err("its `from` does not match")
        } else {
            Ok(())
        }
    }
}

/// The text before and after the first separator that is outside double quotes.
pub fn split_unquoted(text: &str, is_separator: impl Fn(char) -> bool) -> (&str, &str) {
    let (mut quoted, mut escaped) = (false, false);
    let ends = |character: char| {
        quoted ^= character == '"' && !escaped;
        escaped = character == '\\';
        !quoted && is_separator(character)
    };
    text.split_once(ends).unwrap_or((text, ""))
}

/// `YYYYMMDD[HHMM[SS]][Z]`. Without the `Z` it is local time; the earliest zone is taken, so no key outlives it.
fn expiry(text: &str) -> Result<Timestamp, String> {
    let (digits, offset) =
        text.strip_suffix(['Z', 'z']).map_or((text, Offset::constant(14)), |digits| (digits, Offset::UTC));
    let time = strtime::parse("%Y%m%d%H%M%S", format!("{digits:0<14}")).and_then(|time| time.to_datetime());
    time.and_then(|time: DateTime| offset.to_timestamp(time))
        .ok()
        .filter(|_| matches!(digits.len(), 8 | 12 | 14))
        .ok_or_else(|| format!("`{text}` is not a time like 20300131 or 203001311830Z"))
}

impl Pattern {
    fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (negated, pattern) = text.strip_prefix('!').map_or((false, text), |pattern| (true, pattern));
        let addresses = Addresses::parse(pattern);
        match addresses {
            Some(addresses) => Ok(Self { negated, addresses }),
            None => Err(format!("`{text}` is not an address, a network or a wildcard for addresses")),
        }
    }
}

impl Addresses {
    /// Host names are not looked up, so a pattern that could only match a name is refused.
    fn parse(text: &str) -> Option<Self> {
        if let Ok(network) = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)) {
            return Some(Self::Network(network));
        }
        let radix = if text.contains(':') { 16 } else { 10 };
        let is_wildcard = text.contains(['*', '?']) && text.chars().all(|c| c.is_digit(radix) || ".:*?".contains(c));
        is_wildcard.then(|| Self::Wildcard(WildMatch::new(&text.to_ascii_lowercase())))
    }

    fn contains(&self, address: IpAddr) -> bool {
        match self {
            Self::Network(network) => network.contains(&address),
            Self::Wildcard(pattern) => pattern.matches(&address.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(options: &str, address: &str) -> bool {
        let now = "2030-06-15T12:00:00Z".parse().unwrap();
        KeyOptions::parse(options).unwrap().check(address.parse().unwrap(), now).is_ok()
    }

    #[test]
    fn from_matches_as_sshd_does() {
        for (patterns, address, expected) in [
            ("192.0.2.7", "192.0.2.7", true),
            ("192.0.2.7", "192.0.2.70", false),
            ("192.0.2.0/24", "::ffff:192.0.2.9", true),
            ("192.0.2.0/25", "192.0.2.200", false),
            ("0.0.0.0/0", "198.51.100.1", true),
            ("::/0", "2001:db8::1", true),
            ("2001:DB8::/32", "2001:db9::1", false),
            ("192.0.*.?", "192.0.2.7", true),
            ("192.0.*.?", "192.0.2.77", false),
            ("*,!192.0.2.7", "192.0.2.7", false),
            ("*,!192.0.2.7", "192.0.2.8", true),
            ("!192.0.2.7", "192.0.2.8", false),
        ] {
            assert_eq!(admits(&format!("no-user-rc,FROM=\"{patterns}\""), address), expected, "{patterns} {address}");
        }
    }

    #[test]
    fn keys_expire() {
        assert!(admits("expiry-time=\"20300617\"", "::1"));
        assert!(admits("expiry-time=\"203006151201Z\"", "::1"));
        assert!(!admits("expiry-time=\"20300615115959Z\"", "::1"));
        assert!(!admits("expiry-time=\"20200101\",expiry-time=\"20400101\"", "::1"));
    }

    #[test]
    fn what_cannot_be_honoured_is_refused() {
        for options in [
            "command=\"backup \\\"a, b\\\"\"",
            "cert-authority",
            "verify-required",
            "environment=\"A=b\"",
            "restrict",
            "pty,no-pty",
            "from=\"*,!*.example.com\"",
            "from=\"192.0.2.0/33\"",
            "from=\"\"",
            "expiry-time=\"2030\"",
            "newer-option",
        ] {
            assert!(KeyOptions::parse(options).is_err(), "{options}");
        }
        assert!(admits("restrict,pty,permitopen=\"a,b:1\"", "::1"));
    }
}
