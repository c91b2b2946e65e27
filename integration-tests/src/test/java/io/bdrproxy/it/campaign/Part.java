package io.bdrproxy.it.campaign;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;

/** A program by what it does when a round begins, so that a seed means the same whoever has become master. */
enum Part {
    MASTER,
    MASTER_AGENT,
    REPLICA,
    REPLICA_AGENT,
    OTHER_REPLICA,
    OTHER_REPLICA_AGENT,
    EAST_PROXY,
    OTHER_EAST_PROXY,
    CONSUL,
    WEST_MASTER,
    WEST_REPLICA,
    WEST_PROXY,
    NORTH_SERVER,
    NORTH_PROXY;

    boolean isInElection() {
        return this == CONSUL || EnumSet.range(MASTER, OTHER_REPLICA_AGENT).contains(this);
    }

    static Map<Part, Node> cast(Deployment deployment, String master) {
        List<String> replicas = Deployment.ELECTORS.stream()
                .filter(name -> !name.equals(master))
                .toList();
        Map<Part, Node> cast = new EnumMap<>(Part.class);
        for (Part part : values()) {
            cast.put(
                    part,
                    deployment.node(
                            switch (part) {
                                case MASTER -> master;
                                case MASTER_AGENT -> master + "-agent";
                                case REPLICA -> replicas.getFirst();
                                case REPLICA_AGENT -> replicas.getFirst() + "-agent";
                                case OTHER_REPLICA -> replicas.getLast();
                                case OTHER_REPLICA_AGENT -> replicas.getLast() + "-agent";
                                case EAST_PROXY -> "east-a";
                                case OTHER_EAST_PROXY -> "east-b";
                                case CONSUL -> "consul";
                                case WEST_MASTER ->
                                    deployment
                                            .server(deployment.west().master())
                                            .name();
                                case WEST_REPLICA ->
                                    deployment
                                            .server(deployment.west().replica())
                                            .name();
                                case WEST_PROXY -> "west";
                                case NORTH_SERVER -> "n1";
                                case NORTH_PROXY -> "north";
                            }));
        }
        return cast;
    }
}
