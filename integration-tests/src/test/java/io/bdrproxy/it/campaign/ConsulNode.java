package io.bdrproxy.it.campaign;

import io.bdrproxy.admin.sandbox.SandboxConsul;

record ConsulNode(SandboxConsul consul, Network.Door door) implements Node {
    @Override
    public String name() {
        return "consul";
    }

    @Override
    public long pid() {
        return consul.pid().orElseThrow();
    }

    @Override
    public void kill() {
        door.shut();
        consul.kill();
    }

    @Override
    public void stop() {
        kill();
    }

    @Override
    public void start() {
        door.open();
        consul.start();
    }

    @Override
    public String toString() {
        return name();
    }
}
