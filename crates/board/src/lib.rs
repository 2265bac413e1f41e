//! The PostgreSQL blackboard and the private server that holds it.
