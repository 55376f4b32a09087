mod before_run;
mod export;
mod gates;
mod inspect;
mod library;
mod listen;
mod recheck;
mod targets;
