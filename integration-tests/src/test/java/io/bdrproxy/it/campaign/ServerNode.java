package io.bdrproxy.it.campaign;

import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;

/** @param door how the others reach it */
record ServerNode(String name, Database database, Network.Door door) implements Node {
    /** Round the network, so that no fault is in the way. */
    Login root() {
        return database.root();
    }

    @Override
    public long pid() {
        return database.server().pid().orElseThrow(() -> Needs.missing("a server in a container takes no signal"));
    }

    @Override
    public void kill() {
        door.shut();
        database.server().kill();
    }

    /** Its door stays open, as a forwarded port does. */
    @Override
    public void stop() {
        database.server().stop();
    }

    @Override
    public void start() {
        door.open();
        database.server().start();
    }

    @Override
    public String toString() {
        return name;
    }
}
