mod before_run;
mod export;
mod inspect;
mod library;
