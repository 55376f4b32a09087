mod typescript;
mod window;
