//! Receives OTLP over HTTP on the loopback address, and keeps the traces in the library.
//!
//! An export is acknowledged once it is on disk. It is indexed afterwards, so a sender never waits for the library.

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use std::io::Read;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use told_service::library::{Encoding, IndexReport, Signal, Traces};
use told_service::{Failure, FailureKind, Library, Result};

const LARGEST_BODY: usize = 64 << 20;
/// How long the rest of a refused body is read. A sender that is cut off sees a broken connection, not the refusal.
const DRAINING: Duration = Duration::from_secs(5);
const CLEARING_INTERVAL: Duration = Duration::from_secs(3600);
const JSON: &str = "application/json";
const PROTOBUF: &str = "application/x-protobuf";

/// What the person who runs the receiver is told.
pub enum Event {
    Indexed(IndexReport),
    /// Why a request was refused, or why an index failed.
    Trouble(String),
}

pub struct Receiver {
    socket: TcpListener,
    pub address: SocketAddr,
}

/// What a request leaves for the thread that indexes: the traces that it added to, or why it was refused.
type Arrival = Result<Traces, String>;

#[derive(Clone)]
struct Shared {
    library: Arc<Library>,
    arrivals: mpsc::Sender<Arrival>,
}

struct Refusal(StatusCode, String);

impl Receiver {
    /// With port 0, the system chooses a free one.
    pub fn bind(port: u16) -> Result<Self> {
        let bind = || {
            let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            socket.set_nonblocking(true)?;
            Ok(Self { address: socket.local_addr()?, socket })
        };
        bind().map_err(|cause: std::io::Error| {
            Failure::new(FailureKind::Network, format!("cannot listen on port {port}: {cause}"))
                .with_next_step("Another receiver may be running. `--port` chooses another port.")
        })
    }

    /// Receives until `tell` fails or the process ends.
    pub fn run<E: From<Failure>>(
        self,
        library: &Arc<Library>,
        mut tell: impl FnMut(Event) -> Result<(), E>,
    ) -> Result<(), E> {
        let (sender, arrivals) = mpsc::channel();
        let router = Router::new().fallback(answer).with_state(Shared { library: library.clone(), arrivals: sender });
        let runtime = crate::runtime()?;
        let server = std::thread::spawn(move || {
            runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(self.socket)?, router).await })
        });

        let told = |indexed: Result<IndexReport>| indexed.map_or_else(|it| Event::Trouble(it.message), Event::Indexed);
        let mut next_clearing = Instant::now();
        loop {
            // This also indexes the traces whose index had failed.
            if next_clearing <= Instant::now() {
                tell(told(library.clear_inbox()))?;
                next_clearing = Instant::now() + CLEARING_INTERVAL;
            }
            let first = match arrivals.recv_timeout(next_clearing.saturating_duration_since(Instant::now())) {
                Ok(arrival) => arrival,
                Err(mpsc::RecvTimeoutError::Timeout) => continue,
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
            };
            let mut changed = Traces::new();
            for arrival in std::iter::once(first).chain(arrivals.try_iter()).collect::<Vec<_>>() {
                match arrival {
                    Ok(traces) => changed.extend(traces),
                    Err(reason) => tell(Event::Trouble(format!("refused a request: {reason}")))?,
                }
            }
            if !changed.is_empty() {
                tell(told(library.index_traces(&changed)))?;
            }
        }
        let cause = server.join().ok().and_then(Result::err).map_or_else(String::new, |cause| format!(": {cause}"));
        Err(Failure::internal(format!("the receiver stopped{cause}")).into())
    }
}

async fn answer(State(shared): State<Shared>, request: Request) -> Response {
    let (head, mut body) = request.into_parts();
    let outcome = receive(&head, &mut body, shared.library).await;
    tokio::spawn(tokio::time::timeout(DRAINING, async move { while let Some(Ok(_)) = body.frame().await {} }));

    let (status, reason) = match &outcome {
        Ok(_) => (StatusCode::OK, None),
        Err(Refusal(status, reason)) => (*status, Some(reason)),
    };
    // Success is an empty message, and a refusal is a `google.rpc.Status`, both in the request's own encoding.
    let (content_type, content) = if encoding(&head) == Some(Encoding::Protobuf) {
        let mut content = Vec::new();
        reason.inspect(|reason| prost::encoding::string::encode(2, reason, &mut content));
        (PROTOBUF, content)
    } else {
        (JSON, reason.map_or("{}".into(), |reason| serde_json::json!({ "message": reason }).to_string()).into_bytes())
    };
    let _ = shared.arrivals.send(outcome.map_err(|Refusal(_, reason)| reason));
    (status, [(header::CONTENT_TYPE, content_type)], content).into_response()
}

async fn receive(head: &Parts, body: &mut Body, library: Arc<Library>) -> Result<Traces, Refusal> {
    // A page on any site can send to loopback. Browsers name the page's origin on every POST, and exporters never do.
    if head.headers.contains_key(header::ORIGIN) || head.headers.contains_key("sec-fetch-site") {
        return Err(Refusal(StatusCode::FORBIDDEN, "told takes nothing from web pages".into()));
    }
    let signal = match head.uri.path() {
        "/v1/traces" => Signal::Spans,
        "/v1/logs" => Signal::Logs,
        _ => return Err(Refusal(StatusCode::NOT_FOUND, "told receives only at /v1/traces and /v1/logs".into())),
    };
    if head.method != Method::POST {
        return Err(Refusal(StatusCode::METHOD_NOT_ALLOWED, "an export is sent with POST".into()));
    }
    let unsupported = |reason: String| Refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, reason);
    let encoding =
        encoding(head).ok_or_else(|| unsupported(format!("the Content-Type must be {PROTOBUF} or {JSON}")))?;
    let is_gzip = match header_text(head, header::CONTENT_ENCODING).as_str() {
        "" | "identity" => false,
        "gzip" => true,
        _ => return Err(unsupported("the Content-Encoding must be gzip, or absent".into())),
    };
    within_limit(header_text(head, header::CONTENT_LENGTH).parse().unwrap_or(0))?;

    let mut export = Vec::new();
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|cause| Refusal(StatusCode::BAD_REQUEST, format!("the body broke off: {cause}")))?;
        export.extend_from_slice(frame.data_ref().map_or(&[], |data| data));
        within_limit(export.len())?;
    }
    let keep = move || {
        let export = if is_gzip { gunzip(&export)? } else { export };
        library.keep_export(&export, signal, encoding).map_err(|failure| {
            // Exporters send again after 503, and give up after 400.
            let is_invalid = failure.kind == FailureKind::Invalid;
            Refusal(if is_invalid { StatusCode::BAD_REQUEST } else { StatusCode::SERVICE_UNAVAILABLE }, failure.message)
        })
    };
    let kept = tokio::task::spawn_blocking(keep).await;
    kept.map_err(|cause| Refusal(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string()))?
}

fn gunzip(packed: &[u8]) -> Result<Vec<u8>, Refusal> {
    let mut export = Vec::new();
    let unpacked = flate2::bufread::MultiGzDecoder::new(packed).take(LARGEST_BODY as u64 + 1).read_to_end(&mut export);
    within_limit(unpacked.map_err(|cause| Refusal(StatusCode::BAD_REQUEST, format!("the gzip is damaged: {cause}")))?)?;
    Ok(export)
}

fn within_limit(bytes: usize) -> Result<(), Refusal> {
    if bytes <= LARGEST_BODY {
        return Ok(());
    }
    let reason = format!("an export may have {} MiB at most; lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE", LARGEST_BODY >> 20);
    Err(Refusal(StatusCode::PAYLOAD_TOO_LARGE, reason))
}

fn encoding(head: &Parts) -> Option<Encoding> {
    match header_text(head, header::CONTENT_TYPE).split(';').next()?.trim() {
        JSON => Some(Encoding::Json),
        PROTOBUF => Some(Encoding::Protobuf),
        _ => None,
    }
}

/// In lower case, and empty if it is absent.
fn header_text(head: &Parts, name: header::HeaderName) -> String {
    head.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).to_lowercase()).unwrap_or_default()
}
