class Chain extends Probe;

auto state S0 { Begin: Log("S0"); GotoState('S1'); }
state S1 { Begin: Log("S1"); GotoState('S2'); }
state S2 { Begin: Log("S2"); GotoState('S3'); }
state S3 { Begin: Log("S3"); GotoState('S4'); }
state S4 { Begin: Log("S4"); GotoState('S5'); }
state S5 { Begin: Log("S5"); GotoState('S6'); }
state S6 { Begin: Log("S6"); }
