# Sample data. Put your own colleagues and rooms here.
people: [Aisha, Anna, Ben, Carlos, Chloe, Daniel, Elena, Fatima, George, Hannah, Ivan, James, Kenji, Laura,
         Maria, Mei, Noah, Olivia, Priya, Rachel, Samuel, Sophie, Thomas, Yusuf]
rooms: [Euler Room, Noether Room, Ramanujan Room, Gauss Lecture Theatre, Room 101]
