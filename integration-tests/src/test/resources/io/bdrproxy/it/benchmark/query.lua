-- Repeats one query.
sysbench.cmdline.options = {query = {"The query", "SELECT 1"}}

function thread_init()
    connection = sysbench.sql.driver():connect()
end

function event()
    connection:query(sysbench.opt.query)
end
