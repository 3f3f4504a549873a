//! Discord as a front end: its gateway, voice and commands, turned into the inputs and outputs of rooms.
