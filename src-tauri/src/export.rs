//! The export dialog's native parts: asking where to save, and serving the previewed page to its frame.

use crate::off_thread;
use std::sync::Arc;
use tauri::http::{Request, Response, StatusCode, header};
use tauri::{AppHandle, Manager, UriSchemeContext, Wry};
use tauri_plugin_dialog::DialogExt;
use told_service::Failure;
use told_service::window::Window;

#[tauri::command]
pub async fn save_export(app: AppHandle, serial: usize) -> Result<Option<String>, Failure> {
    off_thread(app, move |window, app| {
        let dialog = app.dialog().file().set_title("Save the report");
        window.save_export(serial, |name| dialog.set_file_name(name).blocking_save_file()?.into_path().ok())
    })
    .await?
}

/// A page given inline would fall under the window's policy, which allows no script but the app's own.
pub fn preview(context: UriSchemeContext<Wry>, request: Request<Vec<u8>>) -> Response<Vec<u8>> {
    let window = context.app_handle().state::<Arc<Window>>();
    let export =
        request.uri().path().trim_start_matches('/').parse().ok().and_then(|serial| window.previewed(serial).ok());
    let mut response = Response::new(export.as_ref().map_or_else(Vec::new, |export| export.text.clone().into_bytes()));
    response.headers_mut().insert(header::CONTENT_TYPE, header::HeaderValue::from_static("text/html; charset=utf-8"));
    *response.status_mut() = if export.is_some() { StatusCode::OK } else { StatusCode::NOT_FOUND };
    response
}
