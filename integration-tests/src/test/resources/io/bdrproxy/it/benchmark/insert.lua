-- Repeats an INSERT of 100 bytes a row into a table that keeps nothing.
sysbench.cmdline.options = {rows = {"Rows in a statement", 10000}, stop = {"The punctuation mark in each row", ","}}

function thread_init()
    connection = sysbench.sql.driver():connect()
    connection:query("SET sql_log_bin = 0")
    local rows = {}
    for id = 1, sysbench.opt.rows do
        rows[id] = string.format("(%d, 'Order %d left the warehouse on time%s the customer has been told, and has not yet replied.')", id, id, sysbench.opt.stop)
    end
    statement = "INSERT INTO sink VALUES " .. table.concat(rows, ",")
end

function event()
    connection:query(statement)
end
