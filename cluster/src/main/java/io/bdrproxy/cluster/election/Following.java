package io.bdrproxy.cluster.election;

import java.util.Optional;

/** While another server is master: replicating from it, or keeping out. */
record Following(Observation seen, Recollection past, Sight.Seen own, Mandate.Master master) {
    Decision decide() {
        Replication channel = own.replication();
        boolean stopped = channel.reading() == Replication.Reading.STOPPED;
        var candidacy = new Candidacy(seen, past, own);
        Optional<String> exclusion = candidacy
                .exclusion()
                .or(() -> seen.roster().find(seen.self()).isPresent()
                        ? Optional.empty()
                        : Optional.of("the document does not list it"));
        if (exclusion.isPresent()) {
            return stopped ? Decision.stay(exclusion.get()) : new Decision(new Decision.Withdraw(), exclusion.get());
        }
        if (seen.masterSeen().isEmpty()) {
            return Decision.stay("the master, " + master.name() + ", does not answer");
        }
        Report said = seen.reports().get(seen.self());
        // Its report comes first: the master drops a replica only on the word that it last read.
        boolean acknowledging = candidacy.mayWitness()
                && said != null
                && said.witness()
                && seen.record().replicas().containsKey(seen.self())
                && hasAllItAcknowledged();
        return attach(acknowledging, stopped);
    }

    /** A restart loses the relay log. An election trusts a server that acknowledges, so it must first have that back. */
    private boolean hasAllItAcknowledged() {
        Sight.Seen source = seen.masterSeen().orElseThrow();
        return own.semiSync().acknowledging()
                || !seen.followsMaster(own)
                || (past.isDuring(Recollection.Condition.MUTE, source)
                        && own.held().holds(source.executed()));
    }

    private Decision attach(boolean acknowledging, boolean stopped) {
        Replication channel = own.replication();
        // A relay log from this master may hold the only other copy of a write, so it is never dropped unapplied.
        boolean anew = !seen.followsMaster(own)
                || (own.drained() && (!channel.byGtid() || !channel.readError().isEmpty()));
        String trouble = channel.applyError().isEmpty() ? channel.readError() : channel.applyError();
        if (anew
                || stopped
                || !channel.applying()
                || own.semiSync().enabled()
                || own.semiSync().acknowledging() != acknowledging) {
            return new Decision(
                    new Decision.Follow(master.address(), anew, acknowledging),
                    trouble.isEmpty() ? master.name() + " is master" : "replication has failed: " + trouble);
        }
        return Decision.stay(
                !trouble.isEmpty()
                        ? "replication has failed: " + trouble
                        : "it replicates from " + master.name() + (channel.delayed() ? ", with a delay" : ""));
    }
}
