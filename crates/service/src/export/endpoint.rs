//! Sends a trace over OTLP/HTTP. This is told's only use of the network, and only to the address that the person names.

use super::{Export, ExportError};
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceResponse;
use prost::Message;
use std::time::Duration;
use told_core::text::{counted, outline};
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

const PROTOBUF: &str = "application/x-protobuf";
const PATIENCE: Duration = Duration::from_secs(20);

impl Export {
    /// Returns what was sent where, as a sentence. An address without a path gets `/v1/traces`; a header is `name=value`.
    pub fn send(&self, endpoint: &str, headers: &[String]) -> Result<String, ExportError> {
        let address =
            endpoint.trim().parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let Some((authority, address)) = address.and_then(|uri| Some((uri.authority()?.to_string(), uri))) else {
            let cause = "give an address such as http://localhost:4318".into();
            return Err(ExportError::Unsent { endpoint: endpoint.into(), cause });
        };
        let (scheme, path) = (address.scheme_str().unwrap_or_default(), address.path());
        let path = if path == "/" { "/v1/traces" } else { path };
        // Messages leave out a password and a query, which may hold a key.
        let shown = format!("{scheme}://{}{path}", authority.rsplit('@').next().unwrap_or_default());
        let query = address.query().map_or_else(String::new, |query| format!("?{query}"));
        let unsent = |cause: String| ExportError::Unsent { endpoint: shown.clone(), cause };

        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = ureq::Agent::config_builder().tls_config(tls.build()).timeout_global(Some(PATIENCE));
        let agent = config.max_redirects(0).http_status_as_error(false).build().new_agent();
        let mut request = agent.post(format!("{scheme}://{authority}{path}{query}")).content_type(PROTOBUF);
        for header in headers {
            let (name, value) =
                header.split_once(['=', ':']).ok_or_else(|| unsent("a header must be NAME=VALUE".into()))?;
            request = request.header(name.trim(), value.trim());
        }

        let traces = told_report::otlp(&self.report);
        let mut response = request.send(traces.encode_to_vec()).map_err(|error| unsent(error.to_string()))?;
        let body = response.body_mut().read_to_vec().map_err(|error| unsent(error.to_string()))?;
        let said = outline(&String::from_utf8_lossy(&body).replace(char::is_control, " "), 200);
        let said = if response.status().to_string().ends_with(&said) { String::new() } else { format!(": {said}") };
        if !response.status().is_success() {
            return Err(unsent(format!("it answered {}{said}", response.status())));
        }
        if response.body().mime_type() == Some("text/html") {
            return Err(unsent("it answered with a web page, so it is not an OTLP/HTTP receiver".into()));
        }
        let partial = ExportTraceServiceResponse::decode(&body[..]).ok().and_then(|answer| answer.partial_success);
        if let Some(partial) = partial.filter(|partial| partial.rejected_spans > 0) {
            return Err(unsent(format!(
                "it rejected {} of the spans: {}",
                partial.rejected_spans, partial.error_message
            )));
        }
        let spans = traces.resource_spans.iter().flat_map(|run| &run.scope_spans).map(|scope| scope.spans.len());
        Ok(format!("Sent {} to {shown}.", counted(spans.sum(), "span")))
    }
}
